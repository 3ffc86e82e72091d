import type { Action } from "../action.ts";
import type { ActionName } from "../names.ts";
import * as input from "./input.ts";
import * as move from "./move.ts";
import * as read from "./read.ts";
import * as session from "./session.ts";

export const ACTIONS: Record<ActionName, Action> = { ...input, ...move, ...read, ...session };
