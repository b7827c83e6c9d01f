//! Internal to mexlab, with no stable API: charts, pages and exported code.
