import * as v from "valibot";
import { oneOf } from "../../handlers/shared/fields.ts";
import { defineServer } from "./server.ts";

/** Each script asks the installed command (cli/complete.ts), so a saved copy stays right after an upgrade. */
const SCRIPTS = {
  bash: `_northstar() {
  local line=\${COMP_LINE:0:COMP_POINT} words word rest
  read -ra words <<<"$line"
  [[ $line == *[[:space:]] ]] && words+=("")
  COMPREPLY=()
  while IFS=$'\\t' read -r word rest; do
    # Bash replaces only what follows an equals sign.
    COMPREPLY+=("\${word#*=}")
  done < <("$1" __complete "\${words[@]:1}" 2>/dev/null)
}
complete -o default -F _northstar northstar pi-northstar`,

  zsh: `#compdef northstar pi-northstar
_northstar() {
  local -a found
  found=(\${(f)"$($words[1] __complete "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  found=("\${(@)found/$'\\t'/:}")
  _describe northstar found || _files
}
if [[ $funcstack[1] == _northstar ]]; then _northstar "$@"; else compdef _northstar northstar pi-northstar; fi`,

  fish: `function __northstar_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l found ($words[1] __complete $words[2..] "$current" 2>/dev/null)
    if set -q found[1]
        printf '%s\\n' $found
    else
        __fish_complete_path "$current"
    end
end
complete -c northstar -f -a '(__northstar_complete)'
complete -c pi-northstar -f -a '(__northstar_complete)'`,
};

export default defineServer({
  input: v.strictObject({ shell: oneOf(["bash", "zsh", "fish"], "The shell") }),
  cli: { positionals: ["shell"] },
  examples: [{ label: 'For ~/.bashrc: eval "$(northstar completions bash)"', input: { shell: "bash" } }],
  async run({ shell }) {
    process.stdout.write(`${SCRIPTS[shell]}\n`);
  },
});
