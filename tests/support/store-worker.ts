// Reads, searches and spends until it is killed, printing each result as soon as it has it.
import { writeSync } from "node:fs";

const { createApp } = await import(new URL("../../dist/index.js", import.meta.url).href);
const [origin, name] = process.argv.slice(2);
const app = createApp();

async function call(path: string, input: object): Promise<void> {
  const reply = await app.request(path, { method: "POST", body: JSON.stringify(input) });
  const { data, error, warnings } = await reply.json();
  const codes = [error, ...warnings].flatMap((each) => each?.code ?? []);
  writeSync(1, `${JSON.stringify({ responseId: data?.responseId, codes })}\n`);
}

for (let count = 0; ; count++) {
  await call("/search/web", { query: `${name} ${count}` });
  await call("/fetch/read", { url: `${origin}/${name}-${count}` });
  if (count % 4 === 0) await call("/evidence/search", { query: "writer" });
}
