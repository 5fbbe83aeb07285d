/** In a card the hashes fade, so that the eye goes to the prose. */

import { Disposable, Range, type TextDocument, type Uri, window, workspace } from "vscode";

const FRONT_MATTER = /^---\r?\n[^]*?\n---/;
const HASHES = /^(?:anchors|fingerprint):.*(?:\r?\n .*)*/gm;

export function isCard({ path }: Uri): boolean {
  return /\/\.waypost\/cards\/[^/]+\.md$/.test(path);
}

export function fadeHashes(): Disposable {
  const faded = window.createTextEditorDecorationType({ opacity: "0.35" });
  const paint = () => {
    for (const editor of window.visibleTextEditors) {
      if (isCard(editor.document.uri)) editor.setDecorations(faded, hashes(editor.document));
    }
  };
  paint();
  return Disposable.from(
    faded,
    window.onDidChangeVisibleTextEditors(paint),
    workspace.onDidChangeTextDocument(({ document }) => {
      if (isCard(document.uri)) paint();
    }),
  );
}

function hashes(card: TextDocument): Range[] {
  const frontMatter = FRONT_MATTER.exec(card.getText())?.[0] ?? "";
  return [...frontMatter.matchAll(HASHES)].map(
    ({ index, 0: text }) => new Range(card.positionAt(index), card.positionAt(index + text.length)),
  );
}
