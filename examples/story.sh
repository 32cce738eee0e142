#!/bin/sh
# An agent adds a feature, and the gates hold it to a plan, a clean scan and a true trailer.
# Needs `gates` on PATH. Works in a scratch folder, which it removes. On a terminal it waits for Enter between steps.
set -eu

command -v gates >/dev/null || { echo "install git-gates first: see README.md" >&2; exit 2; }
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM

# A shell with nothing of yours in it: no git settings, and no mark of an agent.
person() {
    env -i PATH="$PATH" TERM="${TERM:-dumb}" HOME="$scratch" GIT_CONFIG_NOSYSTEM=1 GIT_PAGER=cat "$@" 2>&1
}
agent() { person CLAUDE_CODE_CHILD_SESSION=1 "$@"; }

step() {
    if [ -t 0 ] && [ -t 1 ]; then printf '\n(Enter) '; read -r _; fi
    printf '\n== %s\n' "$1"
}
# Runs `WHO COMMAND` in sight. The story stops if it turns out otherwise.
passes() { printf '%s$ %s\n' "$1" "$2"; "$1" sh -c "$2"; }
blocked() { if passes "$@"; then echo "that should have been blocked" >&2; exit 1; fi; }

cd "$scratch"
printf '[user]\nname = Example\nemail = dev@shop.example\n[init]\ndefaultBranch = main\n' >.gitconfig
person git init -q --bare remote.git
person git init -q shop
cd shop
person git remote add origin ../remote.git

step "A person adopts the gates. A person's commit is left as it is."
passes person 'gates init'
passes person 'git add -A && git commit -qm "Adopt git-gates" && git push -qu origin main && git log -1 --format=%B'

step "An agent writes code with no plan."
person git switch -qc refunds
mkdir -p src docs/plan/refunds
cat >src/refunds.py <<'PYTHON'
import os

from gateway import connect


def status(refund_id):
    client = connect(os.environ["GATEWAY_KEY"])
    return client.get(refund_id).status
PYTHON
blocked agent 'git add -A && git commit -m "Add refunds"'

step "It writes a plan, and pastes in a key."
plan=docs/plan/refunds/plan.md
printf '# Refunds\n\n- [x] Look up a refund\n- [ ] Describe it in the README\n' >$plan
key="sk_live_$(echo made-up | person git hash-object --stdin | tr 'a-c0-3' 'K-MW-Z' | cut -c1-24)"
echo "gateway_key = \"$key\"" >src/settings.py
blocked agent 'git add -A && git commit -m "Add refunds"'

step "With the key gone, the commit is made and stamped."
rm src/settings.py
passes agent 'git add -A && git commit -qm "Add refunds" && git log -1 --format=%B'

step "The plan has an open task, so the branch cannot be pushed."
blocked agent 'git push origin refunds'

step "Done and ticked, it can."
echo 'Look up a refund with `refunds.status`.' >README.md
printf '# Refunds\n\n- [x] Look up a refund\n- [x] Describe it in the README\n' >$plan
passes agent 'git add -A && git commit -qm "Describe refunds" && git push origin refunds'

step "The agent skips the hooks and types the trailer itself. CI runs the gates again."
echo "gateway_key = \"$key\"" >src/settings.py
passes agent 'git add -A && git commit -q --no-verify -m "Add settings" --trailer "Compliance-Check: passed" \
    --trailer "Co-authored-by: Claude <noreply@anthropic.com>"'
blocked person 'gates check main..refunds'
