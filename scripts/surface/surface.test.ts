import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { breaks } from "./breaks.ts";
import { describeSurface } from "./describe.ts";

const released = JSON.parse(readFileSync("tests/released/surface.generated.json", "utf8"));

test("nothing that was released has been removed or narrowed", async () => {
  expect(breaks(released, await describeSurface())).toEqual([]);
});

test("every command, tool and setting is recorded (run `npm run surface`)", async () => {
  const surface = await describeSurface();
  expect(Object.keys(surface).sort()).toEqual(Object.keys(released).sort());
  expect(released.settings).toEqual(expect.arrayContaining(surface.settings));
});

const limit = { type: "integer", maximum: 20, default: 8 };
const before = { required: ["query"], properties: { limit, sort: { enum: ["new", "top"] } } };
const withFields = (fields) => ({ ...before, properties: { ...before.properties, ...fields } });

test.each([
  [withFields({ limit: undefined }), "properties limit is gone"],
  [withFields({ limit: { ...limit, maximum: 10 } }), "properties limit maximum narrowed to 10"],
  [withFields({ limit: { ...limit, minimum: 2 } }), "properties limit minimum narrowed to 2"],
  [withFields({ limit: { ...limit, default: 5 } }), "properties limit default was 8, and is 5"],
  [withFields({ sort: { enum: ["new"] } }), "properties sort enum lacks top"],
  [{ ...before, required: ["query", "sort"] }, "now requires sort"],
])("a break is named: %#", (after, message) => {
  expect(breaks({ input: before }, { input: after })).toEqual([`input ${message}`]);
});

test("additions and wider limits break nothing", () => {
  const wider = withFields({
    limit: { ...limit, maximum: 50 },
    sort: { enum: ["new", "top", "hot"] },
    page: {},
  });
  expect(breaks({ input: before }, { input: { ...wider, required: [] }, other: {} })).toEqual([]);
});
