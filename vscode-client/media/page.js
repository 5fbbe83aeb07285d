/* global acquireVsCodeApi, document, window */
const vscode = acquireVsCodeApi();
const main = document.querySelector("main");
let version;

// The state brings the page back after a reload, and keeps its place while the tab is hidden.
window.addEventListener("message", ({ data }) => {
  const before = vscode.getState();
  const isSamePage = JSON.stringify(before?.address) === JSON.stringify(data.address);
  const place = isSamePage ? before.place : 0;
  vscode.setState({ address: data.address, place });
  version = data.version;
  main.innerHTML = data.body;
  window.scrollTo(0, place);
  if (!isSamePage) {
    document.querySelector(".focus")?.scrollIntoView({ block: "center", inline: "center" });
  }
});

window.addEventListener("scroll", () => {
  vscode.setState({ ...vscode.getState(), place: window.scrollY });
});

main.addEventListener("click", (event) => {
  const element = event.target.closest("[data-offer], [data-record], [data-do]");
  if (!element) return;
  event.preventDefault();
  event.stopPropagation();
  // By the second click of two, the page may have been drawn anew, with another button there.
  if (event.detail < 2) vscode.postMessage({ ...element.dataset, version });
});

vscode.postMessage({ do: "draw" });
