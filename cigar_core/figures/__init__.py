"""The plotly figures of experiments, studies and explanations."""
