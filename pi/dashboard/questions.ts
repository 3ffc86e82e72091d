import { Input, matchesKey } from "@earendil-works/pi-tui";

const MAX_DOTS = 48;

/** Takes every key until it is answered. */
export interface Question {
  text: string;
  answerLine(): string;
  handleInput(data: string): void;
}

export function yesOrNo(text: string, answer: (yes: boolean) => void): Question {
  return {
    text,
    answerLine: () => "y yes · any other key no",
    handleInput: (data) => answer(matchesKey(data, "y")),
  };
}

/** The input handles editing and paste, but is never drawn. */
export function secret(text: string, answer: (value: string) => void): Question {
  const input = new Input();
  input.onSubmit = (value) => answer(value.trim());
  input.onEscape = () => answer("");
  return {
    text,
    answerLine: () =>
      `> ${"•".repeat(Math.min(input.getValue().length, MAX_DOTS))}▏  Enter save · Esc cancel`,
    handleInput: (data) => input.handleInput(data),
  };
}
