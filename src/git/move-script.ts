/**
 * Moves a branch together with its checkout. `git merge --ff-only` will not do: it frees the index before it moves the
 * branch, so a commit of the person's can fall between the two. This holds both locks from the first look to the last
 * write. It is a process of its own, so that it ends, and frees them, whatever becomes of the supervisor.
 */

/** How Reeve's merges are known in the reflog. */
export const REFLOG_ACTION = 'reeve merge';
export const REFLOG_MESSAGE = `${REFLOG_ACTION}: Fast-forward`;

export const INDEX_LOCKED = 75;
const SWITCHED = 76;

/** `next` becomes the index. `writing` is there from the first file that is written until the branch has moved. */
export function filesOfMove(index: string, id: string) {
  const own = `${index}.reeve-${id}`;
  return { index, lock: `${index}.lock`, next: own, writing: `${own}.writing`, answers: `${own}.answers` };
}

export const MOVE_SCRIPT = `
set -C
{ echo "$id" > "$lock"; } 2> /dev/null || exit ${INDEX_LOCKED}
set +C
trap '[ -e "$writing" ] || rm -f "$next" "$answers" "$lock"' EXIT
[ "$(git "$@" symbolic-ref --quiet HEAD)" = "$ref" ] || exit ${SWITCHED}
mkfifo "$answers" || exit
{
  exec 3< "$answers"
  printf 'start\\nupdate %s %s %s\\nprepare\\n' "$ref" "$to" "$from"
  read -r _ <&3 && read -r _ <&3 || exit
  export GIT_INDEX_FILE="$next"
  {
    cp -p "$index" "$next" || exit
    git "$@" update-index -q --refresh
    git "$@" read-tree -m -u --no-recurse-submodules --dry-run "$from" "$to" &&
      : > "$writing" &&
      git "$@" read-tree -m -u --no-recurse-submodules "$from" "$to" &&
      mv -f "$next" "$index"
  } >&2 3<&- || exit
  echo commit
  read -r _ <&3 && rm "$writing"
} | git "$@" -c core.filesRefLockTimeout=2000 update-ref -m '${REFLOG_MESSAGE}' --stdin > "$answers"
[ ! -e "$writing" ] && [ "$(git "$@" rev-parse "$ref")" = "$to" ]
`;
