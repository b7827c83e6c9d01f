//! Results modulo a number, for `MOD` and `--mod`.

use crate::{ColumnData, Error, Int, Result, Role, Table, Value};

impl Value {
    /// Each number in it modulo a positive `modulus`. Booleans and strings stay as they are.
    pub fn reduced(&self, modulus: &Int) -> Result<Value> {
        match self {
            Value::Bool(_) | Value::Str(_) => Ok(self.clone()),
            Value::Tuple(items) => items.iter().map(|item| item.reduced(modulus)).collect(),
            number => number.residue(modulus).map(Value::from).ok_or_else(|| {
                Error::input(format!(
                    "{number} has no value modulo {modulus}, which shares a factor with its denominator"
                ))
            }),
        }
    }
}

impl Table {
    /// Takes every result modulo a positive `modulus`.
    pub fn reduce(&mut self, modulus: &Int) -> Result<()> {
        let results = self.columns.iter_mut().filter(|column| column.role == Role::Result);
        for column in results.filter(|column| !matches!(column.data, ColumnData::Bool(_))) {
            let cells = (0..column.data.len()).map(|row| column.data.get(row).reduced(modulus));
            column.data = cells.collect::<Result<Vec<_>>>()?.into();
        }
        Ok(())
    }
}
