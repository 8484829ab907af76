"""File formats: CSV, TSV and ARFF tables, and trees saved as JSON.

``reading`` is the entry point for tables. ``text`` decodes the file, ``csv_dialect`` or ``arff``
splits it into rows, and ``batch_reader`` collects those into columns. An ARFF header declares the
column types. For CSV, ``csv_columns`` takes them from ``type_inference`` or from a tree's schema.
"""
