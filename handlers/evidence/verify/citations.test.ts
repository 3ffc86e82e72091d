import { expect, test } from "vitest";
import { citationsIn } from "./citations.ts";

const [A, B] = ["https://a.test/", "https://b.test/"];

test.each([
  [`Intro. It has [5 modes](${A}). Outro.`, [{ claim: "It has 5 modes.", urls: [A] }]],
  [
    `Dr. Lee said "Stop. Now." ([Lee 2020](${A})) Then\nit ended [source](${B}).`,
    [{ claim: 'Dr. Lee said "Stop. Now."' }, { claim: "Then it ended.", line: 2 }],
  ],
  [
    `One.[^a] Two[^b].\n\n[^a]: See ${A}`,
    [
      { claim: "One.", urls: [A] },
      { claim: "Two.", undefinedLabels: ["[^b]"] },
    ],
  ],
  [
    `One[^1]. Per [it][b]. Per [this][c].\n\n[^1]: ${A}\n[b]: ${B}`,
    [{ urls: [A] }, { urls: [B] }, { undefinedLabels: ["[c]"] }],
  ],
  [`It is so [1][2].\n\n[1]: ${A}\n[2]: ${B}`, [{ claim: "It is so.", urls: [A, B] }]],
  [`Per [the guide][g], yes.\n\n[G]: <${A}> "Title"`, [{ claim: "Per the guide, yes.", urls: [A] }]],
  [`It is so [1, 2].\n\n## Sources\n\n1. [A 2020](${A})\n2. ${B}`, [{ claim: "It is so.", urls: [A, B] }]],
  [`It is so [2].\n\n[1] A. ${A}\n[2] B. ${B}`, [{ claim: "It is so.", urls: [B] }]],
  [`| Plan | Price |\n|-|-|\n| Pro | [$10](${A}) |`, [{ claim: "Pro | $10 |", line: 3 }]],
  [`> All is well.\n> Truly.\n> — [Lee](${A})`, [{ claim: "“All is well. Truly.”", urls: [A] }]],
  [`\`[a](${A})\` [b](./b.md) [c](file:///c) ![d](${A}) a[1]\n\n\`\`\`\n${A}\n\`\`\``, []],
])("%j", (markdown, citations) => {
  expect(citationsIn(markdown)).toMatchObject(citations);
  expect(citationsIn(markdown.replaceAll("\n", "\r\n"))).toEqual(citationsIn(markdown));
});

test("a range wider than any list of sources is one undefined label", () => {
  expect(citationsIn(`It is so [1-999].\n\n[1]: ${A}`)).toMatchObject([{ undefinedLabels: ["[1-999]"] }]);
});

test("a link whose text is a long run of signs is read", () => {
  expect(citationsIn(`It is [${"†".repeat(100_000)}a](${A}).`)).toMatchObject([{ urls: [A] }]);
});
