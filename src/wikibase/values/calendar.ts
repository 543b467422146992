/** Proleptic calendars by arithmetic, since `Date` has too few years. Years are astronomical: 1 BCE is year 0. */
export interface Day {
  year: number;
  month: number;
  day: number;
}

export type Calendar = "gregorian" | "julian";

/** The Julian day number. A day past the end of its month runs on into the next. */
export function dayNumber({ year, month, day }: Day, calendar: Calendar): number {
  // Counting years from March puts the leap day last.
  const years = month < 3 ? year - 1 : year, months = (month + 9) % 12;
  const leapDays = Math.floor(years / 4) +
    (calendar === "gregorian" ? Math.floor(years / 400) - Math.floor(years / 100) + 2 : 0);
  return 365 * years + leapDays + Math.floor((153 * months + 2) / 5) + day + 1721117;
}

export function dayOf(number: number, calendar: Calendar): Day {
  let year = Math.floor((number - 1721058) / (calendar === "gregorian" ? 365.2425 : 365.25)) + 1, month = 12;
  while (dayNumber({ year, month: 1, day: 1 }, calendar) > number) year--;
  while (dayNumber({ year, month, day: 1 }, calendar) > number) month--;
  return { year, month, day: number - dayNumber({ year, month, day: 0 }, calendar) };
}

export function daysInGregorianMonth(year: number, month: number): number {
  if (month === 2) return year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 29 : 28;
  return [4, 6, 9, 11].includes(month) ? 30 : 31;
}
