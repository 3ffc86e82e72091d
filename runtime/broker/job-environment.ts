/** What any process needs to run and to reach the network. */
const COMMON =
  /^(PATH|HOME|TMPDIR|(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|NODE_(OPTIONS|EXTRA_CA_CERTS|USE_SYSTEM_CA)|DENO_(DIR|CERT|TLS_CA_STORE))$/i;

/** These APIs' SDKs read credentials or endpoints from the environment themselves. */
const BY_API: Readonly<Record<string, RegExp>> = {
  "bedrock-converse-stream": /^AWS_/,
  "azure-openai-responses": /^AZURE_OPENAI_/,
  "google-vertex": /^(GOOGLE_(APPLICATION_CREDENTIALS|CLOUD_\w+)|GCLOUD_PROJECT)$/,
};

/** The environment of a job that calls a model over `api`. */
export function jobEnvironment(api: string, host: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const allowed = Object.entries(host).filter(([name]) => COMMON.test(name) || BY_API[api]?.test(name));
  return {
    ...Object.fromEntries(allowed),
    NODE_USE_ENV_PROXY: "1",
    DENO_NO_UPDATE_CHECK: "1",
    // The AWS SDK retries whatever Pi's `maxRetries` says.
    AWS_MAX_ATTEMPTS: "1",
  };
}
