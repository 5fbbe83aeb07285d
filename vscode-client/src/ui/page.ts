import {
  type Disposable,
  EventEmitter,
  type TextDocumentContentProvider,
  Uri,
  ViewColumn,
  window,
  workspace,
} from "vscode";

/** A read-only document beside the code. It is shown as text, so nothing in it is fetched. */
export class Page implements TextDocumentContentProvider {
  text = "";
  private readonly uri: Uri;
  private readonly changed = new EventEmitter<Uri>();
  readonly onDidChange = this.changed.event;

  constructor(scheme: string, title: string) {
    this.uri = Uri.from({ scheme, path: `${title}.md` });
  }

  register(): Disposable {
    return workspace.registerTextDocumentContentProvider(this.uri.scheme, this);
  }

  provideTextDocumentContent(): string {
    return this.text;
  }

  async show(text: string): Promise<void> {
    this.text = text;
    this.changed.fire(this.uri);
    const open = window.visibleTextEditors.find((e) => e.document.uri.scheme === this.uri.scheme);
    const viewColumn = open?.viewColumn ?? ViewColumn.Beside;
    await window.showTextDocument(this.uri, { viewColumn, preserveFocus: true });
  }
}
