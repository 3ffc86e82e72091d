import type { Domain } from "../command.ts";

export default {
  name: "github",
  summary: "Read repositories, code, issues, releases and workflow runs",
  commands: {
    repo: () => import("./repo.ts"),
    file: () => import("./file.ts"),
    tree: () => import("./tree.ts"),
    search: () => import("./search.ts"),
    search_repos: () => import("./search-repos.ts"),
    trending: () => import("./trending.ts"),
    issues: () => import("./issues.ts"),
    pulls: () => import("./pulls.ts"),
    releases: () => import("./releases.ts"),
    commits: () => import("./commits.ts"),
    workflows: () => import("./workflows.ts"),
    runs: () => import("./runs.ts"),
    read: () => import("./read.ts"),
    clone: () => import("./clone.ts"),
  },
} satisfies Domain;
