// Written by `gates init --agent opencode` (git-gates); `gates uninstall` removes it.
// It hands each tool call to `gates guard opencode`. opencode 1 calls `server`, and opencode 2 calls `setup`.
import { execFile } from "node:child_process"

const FIND = "@FIND@"
const NOT_STARTED = "@NOT_STARTED@"
const command = (...words) => ["sh", "-c", `${FIND}; exec "$@"`, "sh", "gates", ...words]

function connect(cwd, toast) {
  const briefings = new Map()
  const waiting = new Map() // by call: what the agent is to be told with the result

  const ask = (event, fields) =>
    new Promise((resolve) => {
      const [program, ...words] = command("guard", "opencode")
      const child = execFile(program, words, { cwd, timeout: 60_000, maxBuffer: 2 ** 27 }, (error, stdout) => {
        let reply = { notice: NOT_STARTED }
        try {
          if (!error) reply = JSON.parse(stdout || "{}")
        } catch {}
        if (reply.notice) toast(reply.notice)
        resolve(reply)
      })
      child.stdin.on("error", () => {}) // the callback reports a program that did not start
      child.stdin.end(JSON.stringify({ event, cwd, ...fields }))
    })
  const notes = (reply) => [reply.context, reply.notice && `For the user to know: ${reply.notice}`].filter(Boolean)

  return {
    async before(sessionID, callID, tool, args) {
      const reply = await ask("tool.execute.before", { sessionID, tool, args })
      if (reply.decision === "deny") throw new Error([reply.reason, ...notes(reply)].join("\n\n"))
      if (notes(reply).length) waiting.set(callID, notes(reply))
      return reply.args
    },
    async after(sessionID, callID, tool, args, output) {
      const reply = await ask("tool.execute.after", { sessionID, tool, args, output })
      const added = new Set([...(waiting.get(callID) ?? []), ...notes(reply)])
      waiting.delete(callID)
      return { output: reply.output ?? output, added: [...added] }
    },
    prompted: (sessionID) => ask("chat.message", { sessionID }),
    // The text stays the same until a compaction, so that the provider's prompt cache holds.
    async briefing(sessionID) {
      if (!briefings.has(sessionID)) briefings.set(sessionID, ask("session.start", { sessionID }))
      return notes(await briefings.get(sessionID))
    },
    compacted: (sessionID) => briefings.delete(sessionID),
  }
}

export default {
  id: "git-gates",

  async server({ client, directory }) {
    const toast = (message) => client?.tui?.showToast({ body: { message, variant: "warning" } })?.catch(() => {})
    const guard = connect(directory, toast)
    return {
      async config(config) {
        config.mcp = { gates: { type: "local", command: command("mcp") }, ...config.mcp }
      },
      async "chat.message"({ sessionID }) {
        await guard.prompted(sessionID)
      },
      async "tool.execute.before"({ sessionID, callID, tool }, call) {
        Object.assign(call.args, await guard.before(sessionID, callID, tool, call.args))
      },
      async "tool.execute.after"({ sessionID, callID, tool, args }, result) {
        if (typeof result?.output === "string") {
          const { output, added } = await guard.after(sessionID, callID, tool, args, result.output)
          result.output = [output, ...added].join("\n\n")
        } else if (Array.isArray(result?.content)) {
          result.content = await withNotes(guard, [sessionID, callID, tool, args], result.content)
        }
      },
      async "experimental.chat.system.transform"({ sessionID }, { system }) {
        if (sessionID) system.push(...(await guard.briefing(sessionID)))
      },
      async "experimental.session.compacting"({ sessionID }, { context }) {
        guard.compacted(sessionID)
        context.push(...(await guard.briefing(sessionID)))
      },
    }
  },

  async setup(ctx) {
    if (!ctx.tool) return // opencode 1 calls this too
    const guard = connect(ctx.location?.directory ?? process.cwd(), () => {})
    await ctx.tool.hook("execute.before", async (call) => {
      call.input = (await guard.before(call.sessionID, call.id, call.tool, call.input)) ?? call.input
    })
    await ctx.tool.hook("execute.after", async (call) => {
      if (call.status !== "completed") return
      const { content = JSON.stringify(call.result.output) ?? "" } = call.result
      const parts = typeof content === "string" ? [{ type: "text", text: content }] : content
      const shown = await withNotes(guard, [call.sessionID, call.id, call.tool, call.input], parts)
      if (JSON.stringify(shown) !== JSON.stringify(parts)) call.result = { ...call.result, content: shown }
    })
    await ctx.session?.hook("prompt", async ({ sessionID }) => void (await guard.prompted(sessionID)))
    await ctx.session?.hook("compaction", ({ sessionID }) => void guard.compacted(sessionID))
    await ctx.session?.hook("context", async ({ sessionID, system }) => {
      for (const text of await guard.briefing(sessionID)) system.push({ type: "text", text })
    })
    await ctx.mcp?.transform((servers) => {
      if (!servers.get("gates")) servers.set("gates", { type: "local", command: command("mcp") })
    })
  },
}

async function withNotes(guard, call, parts) {
  const { output, added } = await guard.after(...call, parts.map((part) => part.text ?? null))
  const shown = parts.map((part, index) => (output[index] === null ? part : { ...part, text: output[index] }))
  return [...shown, ...added.map((text) => ({ type: "text", text }))]
}
