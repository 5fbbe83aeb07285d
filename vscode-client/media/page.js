/* global acquireVsCodeApi, document, window */
const vscode = acquireVsCodeApi();

// The state brings the page back after a reload, and keeps its place when it is drawn again.
const address = JSON.parse(document.querySelector("main").dataset.address);
const before = vscode.getState();
const isSamePage = JSON.stringify(before?.address) === JSON.stringify(address);
const place = isSamePage ? before.top : 0;
vscode.setState({ address, top: place });

window.addEventListener("load", () => {
  window.scrollTo(0, place);
  document.querySelector(".focus")?.scrollIntoView({ block: "center", inline: "center" });
  window.addEventListener("scroll", () => vscode.setState({ address, top: window.scrollY }));
});

for (const element of document.querySelectorAll("[data-offer], [data-record], [data-do]")) {
  element.addEventListener("click", (event) => {
    event.preventDefault();
    event.stopPropagation();
    vscode.postMessage({ ...element.dataset });
  });
}
