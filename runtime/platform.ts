/** Such as `node 24.1.0 on linux`. */
export function platform(): string {
  const { deno, node } = process.versions;
  return `${deno ? `deno ${deno}` : `node ${node}`} on ${process.platform}`;
}
