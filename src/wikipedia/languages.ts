/** What a wiki's language adds to its syntax. A dump does not say, so the larger languages are listed here. */
export interface Language {
  /** Besides `REDIRECT`, and without the `#`. Only dumps older than `<redirect>` depend on them. */
  redirect: string[];
  /** By namespace: the names that work besides the one in siteinfo and the English one. */
  aliases: Record<number, string[]>;
  /** Besides `link`, the option that makes a picture a link. */
  link: string[];
}

type Row = [redirect: string, file?: string, template?: string, category?: string, link?: string];

const SPANISH_REDIRECT = "REDIRECCIÓN,REDIRECCION", SPANISH_LINK = "vínculo,vinculo,enlace";

const ROWS: Record<string, Row> = {
  ar: ["تحويل", "صورة", "", "", "وصلة,رابط"],
  bg: ["пренасочване,виж", "Картинка"],
  de: ["WEITERLEITUNG", "Bild", "", "", "verweis"],
  el: ["ΑΝΑΚΑΤΕΥΘΥΝΣΗ", "Εικόνα", "", "", "σύνδεσμος"],
  es: [SPANISH_REDIRECT, "Imagen", "", "", SPANISH_LINK],
  fr: ["REDIRECTION", "", "", "", "lien"],
  gn: [SPANISH_REDIRECT, "Imagen", "", "", SPANISH_LINK],
  hi: ["पुनर्प्रेषित,अनुप्रेषित", "", "", "", "कड़ी"],
  it: ["RINVIA,RINVIO,RIMANDO", "Immagine"],
  ja: ["転送,リダイレクト", "画像", "テンプレート", "カテゴリ", "リンク"],
  nl: ["DOORVERWIJZING", "Afbeelding", "", "", "koppeling,verwijzing"],
  pl: ["PATRZ,PRZEKIERUJ,TAM", "Grafika"],
  pt: ["REDIRECIONAMENTO", "Imagem,Arquivo", "", "", "ligação"],
  qu: [`PUSAPUNA,${SPANISH_REDIRECT}`, "Imagen", "", "", SPANISH_LINK],
  ru: ["перенаправление,перенапр", "Изображение", "", "", "ссылка"],
  tr: ["YÖNLENDİRME,YÖNLENDİR", "Resim", "", "", "bağlantı"],
  uk: ["ПЕРЕНАПРАВЛЕННЯ,перенаправление,перенапр", "Зображення,Изображение", "", "Категория", "посилання,ссылка"],
  vi: ["đổi", "Hình", "Tiêu bản", "", "liên_kết"],
  zh: ["重定向,重新導向", "文件,档案,图像,图片,檔案,圖像,圖片", "模板,样板,樣板", "分类,分類"],
};

export function languageOf(code: string): Language {
  const [redirect = [], file = [], template = [], category = [], link = []] =
    (Object.hasOwn(ROWS, code) ? ROWS[code] : []).map((words) => words ? words.split(",") : []);
  return { redirect, aliases: { 6: file, 10: template, 14: category }, link };
}

/** Where the capital of `i` is `İ`. */
export const DOTTED_I_LANGUAGES = ["tr", "az", "kk", "kaa"];
