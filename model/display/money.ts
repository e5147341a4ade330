/** Not by `Intl`, whose first use would add a twentieth to the time of a plan. */
export const figure = (amount: number): string => amount.toFixed(2).replace(/\B(?=(\d{3})+\.)/g, ',');

export const money = (amount: number, currency: string | null): string =>
  currency === null ? figure(amount) : `${figure(amount)} ${currency}`;
