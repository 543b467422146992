/** The elements of an export around its pages. */
import { defaultNamespaces, FIRST_LETTER, type Namespace, type Site } from "../site.ts";
import { CLOSE, END, OPEN, XmlError, type XmlReader } from "./reader.ts";

/** Walks an export, or several that follow one another, from its start or from the end of a page. */
export class ExportReader {
  /** What the document being read has said of its wiki. Undefined if its start was not seen. */
  site: Site | undefined;

  constructor(readonly xml: XmlReader, public isOpen: boolean) {}

  /** Moves into the next page. Returns false at the end of the bytes, where `isOpen` tells if the document ended. */
  nextPage(): boolean {
    const xml = this.xml;
    for (let found; (found = xml.next()) !== END;) {
      if (found === OPEN && xml.name === "mediawiki" && !this.isOpen) this.openDocument();
      else if (found === CLOSE && xml.name === "mediawiki" && this.isOpen) this.isOpen = false;
      else if (found === CLOSE || !this.isOpen || xml.name === "mediawiki") {
        throw new XmlError(xml.position, `<${found === CLOSE ? "/" : ""}${xml.name}> is out of place`);
      } else if (xml.name === "page") return true;
      else if (xml.name === "siteinfo" && this.site) this.site = readSiteinfo(xml, this.site);
      else xml.skip();
    }
    return false;
  }

  private openDocument(): void {
    const language = this.xml.attributesOfTag()("xml:lang") ?? "en";
    this.site = { language, case: FIRST_LETTER, namespaces: defaultNamespaces() };
    this.isOpen = true;
  }
}

function readSiteinfo(xml: XmlReader, defaults: Site): Site {
  const site = { ...defaults };
  let namespaces: Namespace[] = site.namespaces.map((namespace) => ({ ...namespace, case: "" }));
  while (xml.nextChild("siteinfo")) {
    const name = xml.name;
    if (name === "sitename" || name === "dbname" || name === "base" || name === "case") site[name] = xml.readString();
    else if (name === "namespaces") namespaces = readNamespaces(xml);
    else xml.skip();
  }
  return { ...site, namespaces: namespaces.map((namespace) => ({ ...namespace, case: namespace.case || site.case })) };
}

function readNamespaces(xml: XmlReader): Namespace[] {
  const namespaces: Namespace[] = [];
  while (xml.nextChild("namespaces")) {
    const attribute = xml.attributesOfTag(), key = Number(attribute("key"));
    if (!Number.isInteger(key)) throw new XmlError(xml.position, "a namespace has no number");
    namespaces.push({ key, name: xml.readString(), case: attribute("case") ?? "" });
  }
  return namespaces;
}
