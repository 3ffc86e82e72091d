export type Tone = "text" | "muted" | "success" | "warning" | "error";

/** Plain text. The view removes control codes and adds the colour. */
export interface Note {
  text: string;
  tone: Tone;
}

/** What an action can ask of the person at the keyboard. */
export interface Dialogue {
  say(note: Note): void;
  confirm(question: string): Promise<boolean>;
  /** Masked. Empty if it was cancelled. */
  askSecret(question: string): Promise<string>;
}

export type Action = (dialogue: Dialogue) => Promise<Note | undefined>;

export interface Row {
  cells: (string | Note)[];
  /** Shown while the row is selected. */
  detail: string;
  /** By key. */
  actions?: Record<string, Action>;
}

export interface Tab {
  title: string;
  header: string[];
  help: string;
  /** It writes to the file of the chosen scope. */
  edits?: boolean;
  whenEmpty?: string;
  rows(): Row[];
  /** Something to know before changing anything here. */
  caution?(): string | undefined;
  actions?: Record<string, Action>;
}

export const note = (tone: Tone, text: string): Note => ({ text, tone });

/** Reports a saved edit by whether it took effect. */
export function savedNote(tookEffect: boolean, text: string, winner = "the project's tools.json"): Note {
  return tookEffect ? note("success", text) : note("warning", `Saved, but ${winner} overrides it.`);
}
