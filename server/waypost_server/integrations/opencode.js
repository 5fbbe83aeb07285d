// Written by `waypost integrate opencode`, which replaces this file when it upgrades it.
// It passes OpenCode's events to `waypost hook opencode`. Without Waypost, it does nothing.
import { execFile } from "node:child_process";

const TIMEOUT_MS = $timeout;
const EDITING = ["edit", "multiedit", "write", "apply_patch"];
const ASKING = $asking;

export const Waypost = async ({ client, directory }) => {
  const started = new Set();

  const run = ([program, ...words], event) =>
    new Promise((resolve, reject) => {
      const done = (error, output) => (error ? reject(error) : resolve(output));
      const options = { timeout: TIMEOUT_MS, cwd: directory };
      const child = execFile(program, [...words, "hook", "opencode"], options, done);
      child.stdin.on("error", () => {}).end(JSON.stringify(event));
    });

  // A Waypost that is not on PATH is reached through git.
  const send = (event) =>
    run(["waypost"], event).catch((error) =>
      error.code === "ENOENT" ? run(["git", "waypost"], event) : "{}",
    );

  const hook = (name, session, fields) =>
    send({ hook_event_name: name, session_id: session, cwd: directory, ...fields })
      .then(JSON.parse)
      .then((answer) => ({ ...answer.hookSpecificOutput, notice: answer.systemMessage }))
      .catch(() => ({}));

  return {
    // In opencode.json, these rules would replace a person's own `"bash": "ask"` or `"deny"`.
    config: async (config) => {
      const rules = (given) => (typeof given === "string" ? { "*": given } : { ...given });
      const permission = rules(config.permission);
      const bash = rules(permission.bash);
      // The last rule that matches wins, and asking must not take the place of a denial.
      const broad = [bash["*"] ?? permission["*"], bash["waypost *"], bash["waypost*"]];
      if (broad.includes("deny")) return;
      const denied = Object.keys(bash).filter((key) => /waypost/.test(key) && bash[key] === "deny");
      for (const pattern of denied) delete bash[pattern];
      for (const pattern of ASKING) bash[pattern] ??= "ask";
      for (const pattern of denied) bash[pattern] = "deny";
      config.permission = { ...permission, bash };
    },

    "chat.message": async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const prompt = typed.map((part) => part.text).join("\n");
      const answers = started.has(sessionID) ? [] : [await hook("SessionStart", sessionID)];
      started.add(sessionID);
      answers.push(await hook("UserPromptSubmit", sessionID, { prompt, prompt_id: message.id }));
      const text = answers.flatMap((answer) => answer.additionalContext ?? []).join("\n");
      if (!text || !parts.length) return;
      const id = `${parts.at(-1).id}w`; // parts are kept in the order of their ids
      parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },

    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      if (!EDITING.includes(tool)) return;
      const call = { tool_name: tool, tool_input: args, tool_use_id: callID };
      const { permissionDecisionReason: denial } = await hook("PreToolUse", sessionID, call);
      if (denial) throw new Error(denial);
    },

    "tool.execute.after": async ({ tool, sessionID, callID, args }, result) => {
      if (!["read", "bash", ...EDITING].includes(tool) || !result) return;
      const call = { tool_name: tool, tool_input: args, tool_use_id: callID };
      call.tool_response = { output: result.output, exit_code: result.metadata?.exit };
      const { additionalContext } = await hook("PostToolUse", sessionID, call);
      if (additionalContext) result.output += `\n\n${additionalContext}`;
    },

    event: async ({ event: { type, properties } }) => {
      if (type === "session.compacted") await hook("PostCompact", properties.sessionID);
      if (type !== "session.idle") return;
      const { notice: message } = await hook("Stop", properties.sessionID);
      if (message) await client.tui.showToast({ body: { message, variant: "info" } });
    },
  };
};
