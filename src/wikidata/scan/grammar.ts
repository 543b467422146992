/** Turns the declared tables into a tree of rules shaped like an entity's JSON, for the scanner to follow. */
import { type Place, placesOf } from "../../parquet/schema.ts";
import { ENTITIES, type MapTable, type Origin } from "../schema.ts";
import { TOKEN } from "../tape.ts";
import { openingState, type State } from "./glue.ts";

const NO_TAG: number = TOKEN.NONE;

let rules = 0;

/** What to do with the value at one place in the JSON. A rule may accept several kinds of value, or only null. */
export class Rule {
  /** For a string or a number: the tag of its token. */
  textTag = NO_TAG;
  integerTag = NO_TAG;
  doubleTag = NO_TAG;
  words: string[] = [];
  /** `token` is kept up to date for its words too. */
  isWatched = false;

  /** For an object with fixed members. */
  members: Rule[] | undefined = undefined;
  /** For an object that is not a member of another: runs when it ends, given where its tokens start. */
  afterObject: ((start: number) => void) | undefined = undefined;
  /** For a list, or a map: the rule of each item, and the tag that starts one. */
  element: Rule | undefined = undefined;
  entry: Rule | undefined = undefined;
  itemTag = NO_TAG;
  /** For a map inside a row: the tag of its keys. */
  keyTag = NO_TAG;
  /** For a map of rows: its table, and that table's position in `MAP_TABLES`. */
  table: MapTable | undefined = undefined;
  tableIndex = -1;
  /** The member repeats the key of its row. */
  isKeyEcho = false;
  isIgnored = false;
  /** Reads the value in place of the scanner, for a flavour whose scanner asks. Returns where it ends. */
  read: ((start: number) => number) | undefined = undefined;

  /** For a member: its bit among its siblings. */
  bit = 0;
  readonly number = rules++;

  // The rest changes as the scanner goes.

  opening: State;
  /** Where on the tape this rule's latest token is. For a list, how many elements it kept. */
  token = -1;
  /** For a list, the index of the current element; for a map, the position of the current key. */
  step = 0;

  /** `name` is undefined for the root and for items. */
  constructor(readonly parent: Rule | undefined, readonly name?: string) {
    this.opening = openingState(this);
  }

  /** The rule at a path of members, made if need be. */
  at(...path: string[]): Rule {
    if (path.length === 0) return this;
    const members = this.members ??= [];
    let member = members.find(({ name }) => name === path[0]);
    if (!member) {
      member = new Rule(this, path[0]);
      member.bit = 1 << members.length;
      members.push(member);
    }
    return member.at(...path.slice(1));
  }

  /** This rule and all below it. */
  all(): Rule[] {
    return [this, ...[...this.members ?? [], this.element, this.entry].flatMap((rule) => rule?.all() ?? [])];
  }
}

export function entityGrammar(tables: MapTable[]): Rule {
  const root = new Rule(undefined);
  addPlace(root, placesOf(ENTITIES)[0]);
  for (const name of ENTITIES.ignores ?? []) root.at(name).isIgnored = true;
  tables.forEach((table, index) => table.members.forEach((name) => addTable(root.at(name), table, index)));
  return root;
}

function addTable(map: Rule, table: MapTable, index: number): void {
  map.table = table;
  map.tableIndex = index;
  let row = map.entry = new Rule(map);
  if (table.holdsLists) {
    row.itemTag = TOKEN.ROW;
    row = row.element = new Rule(row);
  }
  addPlace(row, placesOf(table)[0]);
  if (table.trusts) row.at(table.keyedBy!).isKeyEcho = true;
  for (const name of table.ignores ?? []) row.at(name).isIgnored = true;
}

/** `rule` is for the JSON value that fills the place. */
function addPlace(rule: Rule, { field, index, children }: Place<Origin>): void {
  switch (field.type) {
    case "text":
      rule.textTag = index;
      rule.words = field.words ?? [];
      break;
    case "integer":
      rule.integerTag = index;
      break;
    case "double":
      rule.doubleTag = index;
      break;
    case "struct":
      for (const child of children) {
        const { from = [child.field.name] } = child.field;
        if (Array.isArray(from)) addPlace(rule.at(...from), child);
      }
      break;
    case "list": {
      const key = children[0].children.find((child) => child.field.from === "key");
      rule.itemTag = index;
      rule.keyTag = key?.index ?? NO_TAG;
      addPlace(rule[key ? "entry" : "element"] = new Rule(rule), children[0]);
    }
  }
}
