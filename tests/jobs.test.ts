import { once } from "node:events";
import { chmodSync, cpSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { BUILT_BINARY } from "../runtime/broker/binary.ts";
import { scratch } from "./support/app.ts";
import { childrenOf, MOCK_KEY, mockModel, sendCompletion, serveBroker, survivors } from "./support/broker.ts";
import { needsBinary } from "./support/broker-binary.ts";
import { RUNTIMES, testCli } from "./support/cli.ts";
import { sendJson } from "./support/loopback.ts";
import { testPi } from "./support/pi.ts";

const until = (read) => expect.poll(read, { timeout: 30_000 });
const workersOf = (host) => childrenOf(host.pid).filter(({ command }) => command.includes("job.worker"));

/** The prompt chooses what the model does. */
function answer(prompt, response) {
  if (prompt === "hang") return;
  if (prompt === "drop") return response.destroy();
  if (prompt === "overload") return sendJson(response, { error: { message: `Busy, ${MOCK_KEY}` } }, 503);
  sendCompletion(response, `re: ${prompt}`, prompt === "long" ? "length" : "stop");
}

async function project(runtime = "node", extraEnv = {}) {
  const root = scratch();
  const cli = testCli({ NORTHSTAR_RUNTIME_DIR: root, PI_OFFLINE: "1", ...extraEnv }, runtime);
  const model = await mockModel(join(cli.home, ".pi/agent"), answer);
  onTestFinished(model.stop);
  async function jobs(verb, id, ...flags) {
    const named = id ? ["--request-id", id] : [];
    const { code, stdout } = await cli.run("jobs", verb, "--project-id", "p", ...named, ...flags, "--json");
    return { code, ...JSON.parse(stdout) };
  }
  async function serve() {
    const host = await serveBroker(RUNTIMES[runtime], "p", cli.env);
    onTestFinished(async () => {
      host.kill("SIGTERM");
      await host.exit;
    });
    return host;
  }
  const begin = (id, prompt, ...flags) =>
    jobs("start", id, "--model", "mock/m", "--prompt", prompt, ...flags);
  return { ...cli, root, calls: model.calls, jobs, serve, begin };
}

describe("with no broker", () => {
  test("jobs commands say how to start one, and start none", async () => {
    const { begin, jobs, root, home } = await project();
    const { code, error } = await begin("a", "hi");
    expect([code, error.code]).toEqual([1, "broker_unavailable"]);
    expect(error.hint).toContain(`northstar broker serve --project-id=p --root-dir ${root}`);
    expect(existsSync(join(root, "p"))).toBe(false);
    expect((await jobs("list", "", "--root-dir", "other")).error.hint).toContain(join(home, "other"));
  });

  test("a missing binary says how to get it", async () => {
    const { run } = await project("node", { NORTHSTAR_BROKER_BINARY: "absent" });
    const { code, stderr } = await run("broker", "serve", "--project-id", "p");
    expect([code, stderr]).toEqual([1, expect.stringContaining("npm run build:local")]);
  });

  test("a thinking suffix and a project id that is a path are bad usage", async () => {
    const { jobs, run } = await project();
    const { code, error } = await jobs("start", "a", "--model", "mock/m:high", "--prompt", "hi");
    expect([code, error.message]).toEqual([2, expect.stringContaining("thinking suffix")]);
    expect((await run("jobs", "list", "--project-id", "..")).code).toBe(2);
  });

  test("a start whose reply is lost gives its generated id, and an open folder gets no prompt", async () => {
    const { begin, root } = await project();
    const socket = join(root, "p/broker.sock");
    mkdirSync(join(root, "p"), { mode: 0o700 });
    const dying = createServer(({ url }, response) =>
      url === "/v1/session" ? sendJson(response, { token: "t" }) : response.destroy(),
    );
    await once(dying.listen(socket), "listening");
    onTestFinished(() => void dying.close());
    chmodSync(socket, 0o600);
    const { code, error } = await begin("", "hi");
    expect([code, error.code]).toEqual([1, "outcome_unknown"]);
    expect(error.hint).toMatch(/same start with --request-id [\w-]{36}/);

    chmodSync(join(root, "p"), 0o777);
    expect((await begin("", "hi")).error.code).toBe("unsafe_path");
  });
});

describe.each(["node", "deno"])("on %s", (runtime) => {
  needsBinary();

  test("serve, start, status, result, cancel and list, and then a restart", async () => {
    const { serve, begin, jobs, run, calls } = await project(runtime);
    const host = await serve();
    expect(await begin("a", "héllo", "--max-output-tokens", "50")).toMatchObject({
      code: 0,
      data: { requestId: "a", duplicate: false },
    });
    const result = { code: 0, data: { output: "re: héllo", outputTokens: 7, truncated: false } };
    expect(await jobs("result", "a", "--wait")).toMatchObject(result);
    expect(calls).toMatchObject([
      { authorization: `Bearer ${MOCK_KEY}`, body: { max_completion_tokens: 50 } },
    ]);
    expect(calls[0].body.tools).toBeUndefined();
    expect((await jobs("status", "a")).data.state).toBe("completed");

    await begin("b", "hang");
    await until(() => calls.length).toBe(2);
    const workers = workersOf(host);
    expect(workers).toHaveLength(1);
    expect(await jobs("result", "b")).toMatchObject({ code: 1, error: { code: "not_ready" } });
    const cancelled = await jobs("cancel", "b", "--settlement-window-ms", "10000");
    expect(cancelled).toMatchObject({ code: 0, data: { state: "cancelled" } });
    expect(await survivors(workers, 0)).toEqual([]);
    const page = (await jobs("list", "", "--limit", "1")).data;
    expect(page.nextInput).toMatchObject({ limit: 1, cursor: page.nextCursor });
    const rest = (await jobs("list", "", "--cursor", page.nextCursor)).data;
    expect([...page.results, ...rest.results].map((job) => job.requestId)).toEqual(["b", "a"]);

    host.kill("SIGTERM");
    expect((await host.exit).code).toBe(0);
    await serve();
    expect((await begin("a", "héllo", "--max-output-tokens", "50")).data.duplicate).toBe(true);
    expect((await run("jobs", "result", "--project-id", "p", "--request-id", "a")).stdout).toBe(
      "re: héllo\n",
    );
    expect(calls).toHaveLength(2);
  }, 120_000);

  test("a job has its own group and no stray key, and dies with a killed host", async () => {
    const { serve, begin, jobs, calls } = await project(runtime, { OPENAI_API_KEY: "sk-another" });
    const host = await serve();
    await begin("a", "hang");
    await until(() => calls.length).toBe(1);
    const [worker] = workersOf(host);
    expect(worker.group).toBe(worker.pid);
    expect(worker.command).not.toContain(MOCK_KEY);
    if (process.platform === "linux") {
      expect(readFileSync(`/proc/${worker.pid}/environ`, "utf8")).not.toContain("sk-");
    }
    const children = childrenOf(host.pid);
    host.kill("SIGKILL");
    expect(await survivors(children)).toEqual([]);

    await serve();
    for (const reply of [await jobs("status", "a"), await jobs("result", "a"), await begin("a", "hang")]) {
      expect(reply).toMatchObject({ code: 1, error: { code: "outcome_unknown" } });
    }
    expect(calls).toHaveLength(1);
  }, 120_000);
});

describe("a running broker", () => {
  needsBinary();

  test("refuses a second broker, other input and unusable models, leaving no receipt", async () => {
    const { serve, begin, jobs, run } = await project();
    await serve();
    expect((await run("broker", "serve", "--project-id", "p")).stderr).toContain("already_running");
    const refusal = async (model) =>
      (await jobs("start", "a", "--model", model, "--prompt", "hi")).error.code;
    expect(await refusal("mock/absent")).toBe("unknown_model");
    expect(await refusal("keyless/m")).toBe("authentication_required");
    for (const verb of ["status", "result", "cancel"]) {
      expect(await jobs(verb, "a")).toMatchObject({ code: 0, outcome: "empty" });
    }
    await begin("a", "hi");
    expect(await begin("a", "other")).toMatchObject({ code: 1, error: { code: "conflict" } });
  });

  test("reports truncation, failures and timeouts, and retries nothing", async () => {
    const { serve, begin, jobs, calls } = await project();
    await serve();
    for (const prompt of ["long", "overload", "drop"]) await begin(prompt, prompt);
    expect(await jobs("result", "long", "--wait")).toMatchObject({
      outcome: "partial",
      data: { truncated: true },
    });
    const { code, error } = await jobs("result", "overload", "--wait");
    expect([code, error.message]).toEqual([1, expect.stringContaining("Busy, [redacted]")]);
    expect((await jobs("result", "drop", "--wait")).error.code).toBe("model_failed");
    expect(calls.map(({ prompt }) => prompt).sort()).toEqual(["drop", "long", "overload"]);
    await begin("slow", "hang", "--timeout-ms", "200");
    expect((await jobs("result", "slow", "--wait")).error.code).toBe("timeout");
  });

  test("queues past its bound, survives a job's death, and lets old output go stale", async () => {
    const limits = { NORTHSTAR_BROKER_MAX_RUNNING: "1", NORTHSTAR_BROKER_RETENTION_SECONDS: "1" };
    const { serve, begin, jobs, calls } = await project("node", limits);
    const host = await serve();
    await begin("a", "hang");
    await until(() => calls.length).toBe(1);
    await begin("b", "hi");
    expect((await jobs("status", "b")).data.state).toBe("pending");
    process.kill(workersOf(host)[0].pid, "SIGKILL");
    expect((await jobs("result", "a", "--wait")).error.code).toBe("outcome_unknown");
    await until(() => jobs("result", "b")).toMatchObject({ code: 1, error: { code: "stale" } });
  });
});

describe("in Pi", () => {
  needsBinary();

  /** Runs one prompt in Pi, whose own bash tool runs a job. Northstar is installed where Pi's package isn't. */
  async function sessionWithJob(root) {
    const installed = scratch();
    for (const part of ["dist", "package.json"]) cpSync(part, join(installed, part), { recursive: true });
    const jobs = `"${process.execPath}" "${resolve("dist/cli.js")}" jobs`;
    const job = "--project-id p --request-id a";
    const command = `${jobs} start ${job} --model mock/m --prompt hi && ${jobs} result ${job} --wait`;
    const pi = await testPi([{ tool: "bash", args: { command } }, "the job's answer"], {
      PI_NORTHSTAR_BROKER_PROJECT_ID: "p",
      NORTHSTAR_RUNTIME_DIR: root,
      NORTHSTAR_BROKER_BINARY: BUILT_BINARY,
    });
    const entry = join(installed, "dist/pi.ts");
    const { stderr } = await pi.pi(
      "--offline",
      "--no-session",
      "--no-extensions",
      "-e",
      entry,
      "--model",
      "mock/m",
      "-p",
      "go",
    );
    expect(stderr).toBe("");
    return pi.model.bodies().at(-1).messages.at(-1).content;
  }

  test("a session starts a broker, and stops it at its end", async () => {
    const root = scratch();
    expect(await sessionWithJob(root)).toContain("the job's answer");
    expect(existsSync(join(root, "p/journal.db"))).toBe(true);
    expect(existsSync(join(root, "p/broker.sock"))).toBe(false);
  });

  test("a session uses a healthy broker, and leaves it running", async () => {
    const { serve, jobs, root } = await project();
    await serve();
    expect(await sessionWithJob(root)).toContain("re: hi");
    expect((await jobs("status", "a")).data.state).toBe("completed");
  });
});
