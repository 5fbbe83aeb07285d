/** Record Decision, Knowledge and Dead End: in a draft beside the code, or in two lines. */

import { basename } from "node:path";

import {
  Disposable,
  Selection,
  TabInputText,
  type TextDocument,
  TextDocumentSaveReason,
  Uri,
  window,
  workspace,
} from "vscode";

import { DRAFT } from "../server/protocol";
import { isDraft, rememberDrafts } from "../ui/drafts";
import { report } from "../ui/failures";
import { besideCode } from "../ui/columns";
import { atCursor, currentTarget, workingEditor } from "../ui/targets";
import { did } from "../ui/tour";
import { type Services, command } from "./command";

const KINDS = [
  { label: "Decision", id: "decision" },
  { label: "Knowledge", id: "knowledge" },
  { label: "Dead end", id: "deadend" },
];

export function recordCommands(services: Services): Disposable[] {
  const { server, projects } = services;

  async function record(kind: string, quick = false) {
    // With nothing selected, a dead end is the file's changes, and anything else the cursor's line.
    const editor = kind === "deadend" ? undefined : workingEditor(projects);
    const target = editor ? atCursor(editor) : await currentTarget(projects);
    if (!target) return;
    if (kind === "deadend") await server.show("abandon", { ...target, quick });
    else await server.show("add", { ...target, kind, quick });
  }

  return [
    command("recordDecision", () => record("decision")),
    command("recordKnowledge", () => record("knowledge")),
    command("recordDeadEnd", () => record("deadend")),
    command("recordQuickly", async () => {
      // A page that is still loading takes the focus, which would close the question.
      const options = { placeHolder: "Record what?", ignoreFocusOut: true };
      const kind = await window.showQuickPick(KINDS, options);
      if (kind) await record(kind.id, true);
    }),
    drafts(services),
  ];
}

/** A draft is stored when the person saves it. Auto Save only keeps its text. */
function drafts({ server, state }: Services): Disposable {
  const savedOnPurpose = new WeakSet<TextDocument>();
  let isSaving = false;
  void rememberDrafts(state);

  async function store({ uri }: TextDocument): Promise<boolean> {
    const { stored } = await server.call("internal.storeDraft", { uri: uri.toString() });
    if (stored && /^new-(?!checklist)/.test(basename(uri.fsPath))) did("record");
    return stored;
  }

  /** Ctrl+S is bound to this, since VS Code reports no save of a file that Auto Save has saved. */
  async function save(uri = window.activeTextEditor?.document.uri): Promise<boolean> {
    if (!uri || !isDraft(uri)) return false;
    const draft = await workspace.openTextDocument(uri);
    isSaving = true;
    await Promise.resolve(draft.save()).finally(() => (isSaving = false));
    return store(draft);
  }

  async function finish(uri = window.activeTextEditor?.document.uri) {
    if (!uri || !(await save(uri))) return;
    const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
    await window.tabGroups.close(
      tabs.filter(({ input }) => input instanceof TabInputText && input.uri.path === uri.path),
    );
  }

  return Disposable.from(
    command("saveDraft", save),
    command("finishDraft", finish),
    server.on(DRAFT, async ({ root, uri, line }) => {
      await rememberDrafts(state, [Uri.parse(uri).fsPath, Uri.parse(root).fsPath]);
      const options = { viewColumn: besideCode(), preview: false };
      const editor = await window.showTextDocument(Uri.parse(uri), options);
      const { end } = editor.document.lineAt(Math.min(line, editor.document.lineCount) - 1).range;
      editor.selection = new Selection(end, end);
    }),
    workspace.onWillSaveTextDocument(({ document, reason }) => {
      const isMeant = reason === TextDocumentSaveReason.Manual && !isSaving;
      if (isMeant && isDraft(document.uri)) savedOnPurpose.add(document);
    }),
    workspace.onDidSaveTextDocument((document) => {
      if (savedOnPurpose.delete(document)) store(document).catch(report);
    }),
  );
}
