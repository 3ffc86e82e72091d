import * as v from "valibot";
import { projectFields } from "../../handlers/jobs/fields.ts";
import { defineServer } from "./server.ts";

export default defineServer({
  input: v.strictObject(projectFields),
  examples: [{ label: "Run this project's jobs until Ctrl-C", input: { projectId: "demo" } }],

  async run(project, stopped) {
    // Pi's registry loads signal-exit, which kills the process if it finds itself a signal's last listener.
    for (const signal of ["SIGINT", "SIGTERM"]) {
      const stay = (): void => {};
      process.on(signal, stay);
      void stopped.then(() => process.off(signal, stay));
    }
    const { hostBroker } = await import("../../runtime/broker/host.ts");
    await hostBroker({ ...project, cwd: process.cwd() }, stopped, (socket) =>
      console.error(`Serving project ${project.projectId} on ${socket}`),
    );
  },
});
