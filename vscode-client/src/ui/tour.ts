/** The walkthrough ticks a step when its work was done, not when its button was pressed. */

import { commands } from "vscode";

type Step = "record" | "deadend" | "review" | "compile";

export function did(step: Step): void {
  void commands.executeCommand("setContext", `waypost.did.${step}`, true);
}

/** A command that was dismissed or refused has no result. */
export function noteResult(command: string, result: unknown): void {
  if (!result) return;
  if (command === "waypost.add") did("record");
  if (command === "waypost.abandon") did("deadend");
  if (command === "waypost.verify" || command === "waypost.reject") did("review");
}
