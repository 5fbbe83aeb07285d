import { window } from "vscode";

/** The "Waypost" channel of the Output panel. The server's standard error goes here too. */
export const log = window.createOutputChannel("Waypost", { log: true });
