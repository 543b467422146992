/** What the tags of wikitext do to the text inside them. */
export type TagRole =
  /** Holds no wikitext. */
  | "opaque"
  /** Holds wikitext, which is parsed on its own. */
  | "nested"
  | "gallery"
  | "styles"
  | "includeonly"
  | "noinclude"
  | "onlyinclude"
  /** Holds wikitext like any other, but its attributes hold no links. */
  | "html";

const NAMES: Record<TagRole, string> = {
  opaque: `nowiki pre math chem ce syntaxhighlight source score hiero templatedata graph timeline mapframe maplink
    inputbox categorytree charinsert dynamicpagelist`,
  nested: "ref references poem indicator imagemap",
  gallery: "gallery",
  styles: "templatestyles",
  includeonly: "includeonly",
  noinclude: "noinclude",
  onlyinclude: "onlyinclude",
  html: `abbr b bdi bdo big blockquote br caption center cite code data dd del dfn div dl dt em font h1 h2 h3 h4 h5 h6
    hr i ins kbd li mark ol p q rb rp rt rtc ruby s samp small span strike strong sub sup table td th time tr tt u ul
    var wbr`,
};

export interface Tag {
  name: string;
  role: TagRole;
}

const LONGEST_NAME = 16;
const TAGS = new Map<number, Tag>();

for (const [role, names] of Object.entries(NAMES)) {
  for (const name of names.split(/\s+/)) {
    TAGS.set([...name].reduce((hash, letter) => extend(hash, letter.charCodeAt(0)), 0), { name, role } as Tag);
  }
}

function extend(hash: number, letter: number): number {
  return Math.imul(hash, 37) + letter & 0xfffffff;
}

/** The tag whose name, in any case, starts at `at`. */
export function tagAt(bytes: Uint8Array, at: number): Tag | undefined {
  let hash = 0, length = 0;
  for (; length < LONGEST_NAME && isNameByte(bytes[at + length]); length++) {
    hash = extend(hash, bytes[at + length] | 32);
  }
  const tag = TAGS.get(hash);
  if (tag?.name.length !== length) return undefined;
  for (let i = 0; i < length; i++) if ((bytes[at + i] | 32) !== tag.name.charCodeAt(i)) return undefined;
  return tag;
}

function isNameByte(byte: number): boolean {
  return (byte | 32) >= 97 && (byte | 32) <= 122 || byte >= 48 && byte <= 57;
}

const NAME = /(?:^|\s)name\s*=\s*(?:"([^"]*)|'([^']*)|([^\s>]*))/i;
const SOURCE = /(?:^|[\s|])src\s*=\s*(?:"([^"]*)|'([^']*)|([^\s>|}]*))/i;
const CAPTION = /(?:^|\s)caption\s*=\s*(?:"([^"]*)|'([^']*)|([^\s>]*))/i;
const ATTRIBUTES = { name: NAME, src: SOURCE, caption: CAPTION };

export function attributeOf(attributes: string, name: keyof typeof ATTRIBUTES): string | undefined {
  const match = ATTRIBUTES[name].exec(attributes);
  return (match?.[1] ?? match?.[2] ?? match?.[3])?.trim();
}
