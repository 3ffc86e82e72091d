/// <reference types="chrome" />
import { Link } from "./link.ts";
import { type BridgeAddress, PAIRING_FILE } from "./protocol.ts";

const LOOK_EVERY_MS = 2000;

let link: Link | undefined;
let isBusy = false;

/** The bridge listens only once the user authorizes, and it can't call the extension, so the extension looks. */
async function look(): Promise<void> {
  // While linked, this call also keeps the worker from being put to sleep.
  if (link) await showLease();
  if (isBusy) return;
  isBusy = true;
  try {
    const address: BridgeAddress = await (await fetch(PAIRING_FILE, { cache: "no-store" })).json();
    // Unlike a refused WebSocket, a refused fetch is neither logged as an error nor made to back off.
    await fetch(`http://127.0.0.1:${address.port}/`, {
      method: "HEAD",
      credentials: "omit",
      redirect: "error",
      signal: AbortSignal.timeout(LOOK_EVERY_MS),
    });
    link = new Link(address);
    await link.ended;
    link = undefined;
    await showLease();
  } catch {
    // No bridge is listening.
  } finally {
    isBusy = false;
  }
}

function showLease(): Promise<void> {
  return chrome.action.setBadgeText({ text: link?.isLeased ? "ON" : "" });
}

chrome.action.onClicked.addListener(() => (link?.isLeased ? link.end("cancelled") : look()));
chrome.runtime.onStartup.addListener(look);
chrome.alarms.onAlarm.addListener(look);
chrome.alarms.create("wake", { periodInMinutes: 0.5 });
setInterval(look, LOOK_EVERY_MS);
showLease().then(look);
