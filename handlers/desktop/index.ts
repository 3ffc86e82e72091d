import type { Domain } from "../command.ts";

export default {
  name: "desktop",
  summary: "Read and operate desktop windows",
  commands: {
    status: () => import("./status.ts"),
    list_apps: () => import("./list-apps.ts"),
    list_windows: () => import("./list-windows.ts"),
    observe_window: () => import("./observe-window.ts"),
    wait: () => import("./wait.ts"),
    click: () => import("./click.ts"),
    type_text: () => import("./type-text.ts"),
    press_key: () => import("./press-key.ts"),
    scroll: () => import("./scroll.ts"),
  },
} satisfies Domain;
