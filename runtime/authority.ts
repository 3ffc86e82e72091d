/** Who is calling: the user (CLI and library), a model (Pi and MCP), or a client of `serve`. */
export type Authority = "operator" | "model" | "remote";
