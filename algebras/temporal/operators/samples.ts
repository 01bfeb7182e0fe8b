// The values in the operators' examples. They last from the first to the third of May 2024.

export const MAY_1 = "theInstant(2024, 5, 1)";
export const MAY_2 = "theInstant(2024, 5, 2)";
export const TWO_DAYS = '("2024-05-01" "2024-05-03" TRUE FALSE)';
export const FIRST_DAY = '("2024-05-01" "2024-05-02" TRUE FALSE)';
export const SECOND_DAY = '("2024-05-02" "2024-05-03" TRUE FALSE)';

export const LEG = `(${TWO_DAYS} (0.0 0.0 6.0 8.0))`;
export const TRIP = `[const mpoint value (${LEG})]`;
export const RISING = `[const mreal value ((${TWO_DAYS} (0.0 2.0 1.0 FALSE)))]`;
export const ON_THEN_OFF = `[const mbool value ((${FIRST_DAY} TRUE) (${SECOND_DAY} FALSE))]`;
export const THREE_THEN_FIVE = `[const mint value ((${FIRST_DAY} 3) (${SECOND_DAY} 5))]`;
export const SEVEN = `[const uint value (${FIRST_DAY} 7)]`;
