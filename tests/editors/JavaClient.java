import com.google.gson.Gson;
import com.google.gson.JsonParser;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.eclipse.lsp4j.*;
import org.eclipse.lsp4j.launch.LSPLauncher;
import org.eclipse.lsp4j.services.LanguageClient;
import org.eclipse.lsp4j.services.LanguageServer;

/** Does what LSP4IJ does in an IDE, and prints what a person would see. */
public class JavaClient implements LanguageClient {
  final CompletableFuture<String> diagnostic = new CompletableFuture<>();
  final CompletableFuture<Void> refresh = new CompletableFuture<>();
  final Path file = Path.of("src/pay.py").toAbsolutePath();
  final TextDocumentIdentifier document = new TextDocumentIdentifier(file.toUri().toString());
  LanguageServer server;

  public static void main(String[] command) throws Exception {
    var process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    var client = new JavaClient();
    var launcher =
        LSPLauncher.createClientLauncher(client, process.getInputStream(), process.getOutputStream());
    launcher.startListening();
    client.server = launcher.getRemoteProxy();
    int status = 1;
    try {
      client.initialize();
      client.work();
      client.server.shutdown().get();
      client.server.exit();
      see("exit " + process.waitFor());
      status = 0;
    } catch (Exception failure) {
      failure.printStackTrace();
    }
    System.exit(status); // the launcher's threads would keep Java running
  }

  void initialize() throws Exception {
    var documents = new TextDocumentClientCapabilities();
    documents.setCodeLens(new CodeLensCapabilities());
    var workspace = new WorkspaceClientCapabilities();
    workspace.setCodeLens(new CodeLensWorkspaceCapabilities(true));
    var params = new InitializeParams();
    params.setCapabilities(new ClientCapabilities(workspace, documents, null));
    params.setWorkspaceFolders(List.of(new WorkspaceFolder(Path.of("").toUri().toString(), "shop")));
    var options = Path.of(System.getenv("TEMPLATE"), "initializationOptions.json");
    params.setInitializationOptions(JsonParser.parseString(Files.readString(options)));
    server.initialize(params).get();
    server.initialized(new InitializedParams());
  }

  void work() throws Exception {
    var documents = server.getTextDocumentService();
    var text = new TextDocumentItem(document.getUri(), "python", 1, Files.readString(file));
    documents.didOpen(new DidOpenTextDocumentParams(text));
    see("diagnostic " + diagnostic.get());

    var flagged = lenses().get(0);
    var hover = documents.hover(new HoverParams(document, new Position(2, 8))).get();
    see("hover " + hover.getContents().getRight().getValue().lines().findFirst().get());
    run(flagged.getCommand());
    refresh.get();
    run(lenses().get(0).getCommand());

    var selection = new Range(new Position(9, 0), new Position(11, 0));
    see("at a caret " + actions(new Range(new Position(0, 2), new Position(0, 2))).size());
    for (var title : List.of("Record a decision", "Browse", "Resume", "Move the pin", "Review")) {
      var offered = actions(selection).stream().filter(found -> found.getTitle().startsWith(title));
      run(offered.findFirst().orElseThrow(() -> new Exception("No " + title)).getCommand());
    }

    var request = Map.of("query", "retry", "maxChars", 900.0);
    var answer = run(new Command("", "waypost.compileContext", List.of(request)));
    var manifest = new Gson().toJsonTree(answer).getAsJsonObject();
    var first = manifest.getAsJsonArray("selected").get(0).getAsJsonObject().get("id").getAsString();
    see("compiled " + first + " within " + manifest.getAsJsonObject("budget").get("max_chars").getAsInt());

    var symbols = server.getWorkspaceService().symbol(new WorkspaceSymbolParams("refun")).get();
    see("symbol " + symbols.map(older -> older.get(0).getName(), newer -> newer.get(0).getName()));
  }

  /** LSP4IJ calls every request automatic, even that of Alt+Enter, and shows 20 actions. */
  List<CodeAction> actions(Range range) throws Exception {
    var context = new CodeActionContext(List.of());
    context.setTriggerKind(CodeActionTriggerKind.Automatic);
    var params = new CodeActionParams(document, range, context);
    var found = server.getTextDocumentService().codeAction(params).get();
    return found.stream().map(action -> action.getRight()).limit(20).toList();
  }

  List<? extends CodeLens> lenses() throws Exception {
    var lenses = server.getTextDocumentService().codeLens(new CodeLensParams(document)).get();
    for (var lens : lenses) {
      see("lens " + (lens.getRange().getStart().getLine() + 1) + " " + lens.getCommand().getTitle());
    }
    return lenses;
  }

  Object run(Command command) throws Exception {
    var params = new ExecuteCommandParams(command.getCommand(), command.getArguments());
    return server.getWorkspaceService().executeCommand(params).get();
  }

  /** In ASCII, since the encoding of Java's output depends on the machine. */
  static void see(String line) {
    System.out.println(line.replaceAll("[^ -~]", "?"));
  }

  @Override
  public void publishDiagnostics(PublishDiagnosticsParams params) {
    params.getDiagnostics().forEach(found -> diagnostic.complete(found.getMessage()));
  }

  @Override
  public CompletableFuture<MessageActionItem> showMessageRequest(ShowMessageRequestParams params) {
    see("asked " + params.getActions().stream().map(MessageActionItem::getTitle).toList());
    return CompletableFuture.completedFuture(params.getActions().get(1));
  }

  @Override
  public CompletableFuture<ShowDocumentResult> showDocument(ShowDocumentParams params) {
    var name = params.getUri().substring(params.getUri().lastIndexOf('/') + 1);
    see("opened " + name + " at " + (params.getSelection().getStart().getLine() + 1));
    return CompletableFuture.completedFuture(new ShowDocumentResult(true));
  }

  @Override
  public CompletableFuture<Void> refreshCodeLenses() {
    refresh.complete(null);
    return refresh;
  }

  @Override
  public void showMessage(MessageParams params) {
    see("told " + params.getMessage());
  }

  @Override
  public void logMessage(MessageParams params) {}

  @Override
  public void telemetryEvent(Object event) {}
}
