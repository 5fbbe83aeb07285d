/** The walkthrough ticks a step when its work was done, not when its button was pressed. */

import { commands } from "vscode";

type Step = "why" | "record" | "agent";

export function did(step: Step): void {
  void commands.executeCommand("setContext", `waypost.did.${step}`, true);
}

/** A command that was dismissed or refused has no result. */
export function noteResult(command: string, result: unknown): void {
  if (!result) return;
  if (command === "waypost.add" || command === "waypost.abandon") did("record");
  if (command === "waypost.internal.setUpAgent") did("agent");
}
