/** Finds the members that have all of some keys, without trying each member. */
export class KeyIndex<Member> {
  private readonly holders = new Map<string, Set<Member>>();

  constructor(members: Iterable<Member>, keysOf: (member: Member) => string[]) {
    for (const member of members) {
      for (const key of keysOf(member)) this.holders.set(key, (this.holders.get(key) ?? new Set<Member>()).add(member));
    }
  }

  /** In the order in which they were given. There must be at least one key. */
  withAll(keys: string[]): IteratorObject<Member> {
    const sets = keys.map((key) => this.holders.get(key) ?? new Set<Member>());
    const rarest = sets.reduce((one, other) => other.size < one.size ? other : one);
    return rarest.values().filter((member) => sets.every((set) => set.has(member)));
  }
}
