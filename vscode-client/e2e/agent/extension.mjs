import { writeFile } from "node:fs/promises";

import { commands, lm, window } from "vscode";

export function activate() {
  commands.registerCommand("testAgent.invoke", async () => {
    const call = await window.showInputBox({ prompt: "Tool call", ignoreFocusOut: true });
    const { tool, input, answerFile } = JSON.parse(call);
    await writeFile(answerFile, await invoke(tool, input).catch((error) => `Failed: ${error}`));
  });
}

async function invoke(tool, input) {
  const { content } = await lm.invokeTool(tool, { input, toolInvocationToken: undefined });
  return content.map((part) => part.value).join("");
}
