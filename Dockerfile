FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=devel
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X sitelens/internal/cli.version=$VERSION" -o /sitelens ./cmd/sitelens \
 && mkdir /data

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /sitelens /usr/local/bin/sitelens
COPY --from=build --chown=nonroot:nonroot /data /data
COPY LICENSE NOTICE /usr/share/doc/sitelens/
ENV SITELENS_DATA_DIR=/data SITELENS_LISTEN=:8080
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/sitelens"]
CMD ["serve"]
