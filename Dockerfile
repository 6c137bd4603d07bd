FROM python:3.11-slim

ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore
WORKDIR /usr/src/cigar
COPY requirements.txt .
RUN pip install --requirement requirements.txt
COPY . .
# For Dask: --build-arg EXTRAS=[cluster]
ARG EXTRAS=""
RUN pip install --constraint requirements.txt ".${EXTRAS}"

RUN useradd --uid 10001 --no-create-home cigar && install -d -o cigar -m 700 /data
USER 10001
WORKDIR /data
VOLUME /data
# The installation is read-only to this user, so compiled kernels are kept with the data.
ENV CIGAR_HOME=/data HOME=/data NUMBA_CACHE_DIR=/data/kernels

EXPOSE 8501
# The first start of a read-only server compiles the engine and computes an example.
HEALTHCHECK --start-period=3m --timeout=10s CMD ["python", "-c", \
    "import urllib.request as r; r.urlopen('http://127.0.0.1:8501/_stcore/health')"]
CMD ["cigar", "serve", "--host", "0.0.0.0", "--no-browser"]
