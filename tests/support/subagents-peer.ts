const PROTOCOL = "subagents:runtime:v1";

/** The other side of the protocol. `methods` replaces its answers: one that throws refuses, and `undefined` is silence. */
export function actAsPeer(events, methods = {}) {
  const seen = [];
  const answers = {
    negotiate: ({ modelId }) => ({ compatible: true, modelId, capabilities: { outputModes: ["text"] } }),
    start: () => ({ runId: `runtime_${seen.length}`, state: "running" }),
    status: () => ({ state: "completed" }),
    result: () => ({ output: "from the peer", outputTokens: 3, truncated: false }),
    cancelAndSettle: ({ runIds }) => ({
      settlements: runIds.map((runId) => ({ runId, state: "cancelled" })),
    }),
    ...methods,
  };
  events.on(`${PROTOCOL}:request`, async ({ version, requestId, method, params }) => {
    seen.push({ method, params });
    const reply = (body) =>
      events.emit(`${PROTOCOL}:reply:${requestId}`, { version, requestId, method, ...body });
    try {
      const data = await answers[method](params);
      if (data !== undefined) reply({ success: true, data });
    } catch ({ message }) {
      reply({ success: false, error: { code: "refused", message } });
    }
  });
  return (name) => seen.filter(({ method }) => method === name).map(({ params }) => params);
}
