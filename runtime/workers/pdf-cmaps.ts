/** Serves pdf.js Adobe's CJK character maps from the package, loaded only when a PDF needs one. */
export class PackedCMaps {
  async fetch({ filename }: { filename: string }): Promise<Uint8Array> {
    if (!filename.endsWith(".bcmap")) throw new Error(`${filename} is needed only for drawing.`);
    const { default: packed } = await import("./cmaps.generated.json", { with: { type: "json" } });
    const encoded = new Map(Object.entries(packed.files)).get(filename);
    if (encoded === undefined) throw new Error(`No character map is named ${filename}.`);
    return new Uint8Array(Buffer.from(encoded, "base64"));
  }
}
