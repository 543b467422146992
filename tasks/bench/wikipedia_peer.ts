/** Prints how many bytes of XML wtf_wikipedia extracts links from in a CPU-second. Run it with --no-config. */
import process from "node:process";

const PEER = "npm:wtf_wikipedia@10.4.2";
const ENTITIES: Record<string, string> = { lt: "<", gt: ">", quot: '"', amp: "&" };

const { default: wtf } = await import(PEER);
const xml = Deno.readTextFileSync(Deno.args[0]);
// Reading the XML is not counted, which is in the peer's favour.
const texts = Array.from(xml.matchAll(/<text[^>]*>([^<]*)<\/text>/g), ([, text]) => text)
  .map((text) => text.replace(/&(lt|gt|quot|amp);/g, (_, name) => ENTITIES[name]));

const before = process.cpuUsage();
const links = texts.reduce((total, text) => total + wtf(text).links().length, 0);
const { user, system } = process.cpuUsage(before);
console.log(JSON.stringify({ links, bytesPerSecond: Deno.statSync(Deno.args[0]).size / ((user + system) / 1e6) }));
