/** Marks remote text as data. The marker can't be guessed, so the text can't close it. */
export function newFence(): (text: string) => string {
  const marker = `EXTERNAL_EVIDENCE_${crypto.randomUUID().slice(-12)}`;
  return (text) => `<<<${marker}>>>\n${text}\n<<<END_${marker}>>>`;
}
