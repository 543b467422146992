/** What the loader must know of a wiki before it reads any entity. */
import { UserError } from "../../work/errors.ts";
import type { Session } from "./session.ts";

export interface Site {
  /** What an id is appended to for its IRI. It ends in `entity/`. */
  conceptBase: string;
  /** The type of value that each datatype holds. */
  valueTypes: Map<string, string>;
  termLanguages: Set<string>;
  textLanguages: Set<string>;
  /** The wiki's clock less ours, in milliseconds. */
  clockOffset: number;
}

interface General {
  "time": string;
  "wikibase-conceptbaseuri"?: string;
  "wikibase-propertytypes"?: Record<string, { valuetype: string }>;
}

export async function readSite(session: Session): Promise<Site> {
  const { query } = await session.read<{ query?: { general?: General } }>({ action: "query", meta: "siteinfo" });
  const general = query?.general, conceptBase = general?.["wikibase-conceptbaseuri"];
  if (!general || !conceptBase) {
    throw new UserError(
      "The endpoint is not a Wikibase repository. Give the api.php of the wiki that holds the items.",
    );
  }
  const datatypes = Object.entries(general["wikibase-propertytypes"] ?? {});
  return {
    conceptBase,
    clockOffset: Date.parse(general.time) - Date.now(),
    valueTypes: new Map(datatypes.map(([datatype, { valuetype }]) => [datatype, valuetype])),
    termLanguages: await readLanguages(session, "term"),
    textLanguages: await readLanguages(session, "monolingualtext"),
  };
}

async function readLanguages(session: Session, wbclcontext: string): Promise<Set<string>> {
  const languages = new Set<string>();
  const pages = session.readPages<{ wbcontentlanguages: object }>({ meta: "wbcontentlanguages", wbclcontext });
  for await (const page of pages) for (const code of Object.keys(page.wbcontentlanguages)) languages.add(code);
  return languages;
}

/** The ids of the sites that items can link to. */
export async function readSiteIds(session: Session): Promise<Set<string>> {
  const { paraminfo } = await session.read<
    { paraminfo: { modules: { parameters: { name: string; type: unknown }[] }[] } }
  >(
    { action: "paraminfo", modules: "wbgetentities" },
  );
  const choices = paraminfo.modules[0].parameters.find(({ name }) => name === "sites")?.type;
  return new Set(Array.isArray(choices) ? choices : []);
}
