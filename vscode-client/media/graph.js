/* global acquireVsCodeApi, document */
const vscode = acquireVsCodeApi();

for (const box of document.querySelectorAll("button")) {
  box.addEventListener("click", () => vscode.postMessage(box.value));
}
document.querySelector(".focus")?.scrollIntoView({ block: "center", inline: "center" });
