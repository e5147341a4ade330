const FIGURES = new Intl.NumberFormat('en-US', { minimumFractionDigits: 2, maximumFractionDigits: 2 });

export const figure = (amount: number): string => FIGURES.format(amount);

export const money = (amount: number, currency: string | null): string =>
  currency === null ? figure(amount) : `${figure(amount)} ${currency}`;
