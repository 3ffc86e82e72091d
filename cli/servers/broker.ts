import * as v from "valibot";
import { projectFields } from "../../handlers/jobs/fields.ts";
import { defineServer } from "./server.ts";

export default defineServer({
  input: v.strictObject(projectFields),
  examples: [{ label: "Run this project's jobs until Ctrl-C", input: { projectId: "demo" } }],

  async run(project, stopped) {
    const { hostBroker } = await import("../../runtime/broker/host.ts");
    await hostBroker({ ...project, cwd: process.cwd() }, stopped, (socket) =>
      console.error(`Serving project ${project.projectId} on ${socket}`),
    );
  },
});
