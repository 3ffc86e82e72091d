// Loaded into every test process and Node child, so that a test that goes wrong can't dial a real service.
import dns from "node:dns";

const { lookup } = dns.promises;
dns.promises.lookup = async (host, options) => {
  if (host === "localhost") return lookup(host, options);
  throw Object.assign(new Error(`Tests don't resolve ${host}.`), { code: "ENOTFOUND" });
};
