import * as v from "valibot";
import { GH, GITHUB_TOKEN } from "../../runtime/gh-login.ts";
import { defineCommand } from "../command.ts";
import { flag } from "../shared/fields.ts";
import { github } from "./api.ts";
import { repo, WINDOW } from "./input.ts";
import { overviewOf } from "./overview.ts";
import { documentReply } from "./replies.ts";
import { lookUp, repositories, repositoryItem } from "./repository.ts";

export default defineCommand({
  ...repositories("github.repo"),
  summary: "Read a repository's facts and README",
  input: v.strictObject({ repo, readme: flag("Include the README", true), ...WINDOW }),
  cli: { positionals: ["repo"] },
  examples: [{ label: "With its README", input: { repo: "honojs/hono" } }],
  programs: [GH],

  providers: () => [{ service: github, inUse: true, probe: { repo: "octocat/Hello-World", readme: false } }],

  async run(input, context) {
    const place = await lookUp(input.repo, context);
    const document = await overviewOf(place, { readme: input.readme, files: false }, context);
    return documentReply({ document, items: [repositoryItem(place.about)] }, input, context);
  },

  capabilities({ settings }) {
    const token = settings.find(GITHUB_TOKEN);
    const detail = token
      ? `with the token from ${token.source}`
      : "60 requests an hour; GITHUB_TOKEN or a gh login adds code search and private repositories";
    const search = {
      name: "search",
      available: token !== undefined,
      detail: token ? detail : "code search takes GITHUB_TOKEN, or a gh login, which is not checked here",
    };
    return [{ name: "github", available: true, detail, actions: [search] }];
  },
});
